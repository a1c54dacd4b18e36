// The header's Back link, for a site that runs from the home screen without the browser's buttons.
// On the first page of a visit it leads to the hall.

document.getElementById("page-back")?.addEventListener("click", (event) => {
  if (history.length === 1 || !document.referrer) return;
  event.preventDefault();
  history.back();
});
