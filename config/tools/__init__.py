"""Tools for developers: the development server, the load tester, `contest` and `connect`."""
