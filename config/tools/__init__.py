"""Tools for developers: the development server and the load tester."""
