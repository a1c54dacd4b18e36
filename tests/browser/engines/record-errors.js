// The site puts this first in every page, because WebKit's driver cannot report a page's errors.
for (const type of ["error", "unhandledrejection", "securitypolicyviolation"]) {
  addEventListener(type, ({ message, reason, blockedURI }) => {
    const error = `${location.pathname}: ${type}: ${message ?? reason ?? blockedURI}\n`;
    localStorage.setItem("errors", (localStorage.getItem("errors") ?? "") + error);
  });
}
