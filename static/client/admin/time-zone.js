// Tells the admin site the reader's time zone. It runs before the page is drawn, so that a page
// which was made for another zone is loaded again before anybody has read it or typed into it.
{
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const { shownIn, method, path } = document.currentScript?.dataset ?? {};
  const cookie = `time_zone=${encodeURIComponent(zone)}`;
  const isKept = () => document.cookie.split("; ").includes(cookie);
  if (!isKept()) {
    // biome-ignore lint/suspicious/noDocumentCookie: Plain http has no Cookie Store API.
    document.cookie = `${cookie}; path=${path}; max-age=31536000; samesite=lax`;
    if (isKept() && zone !== shownIn && method === "GET") location.reload();
  }
}
