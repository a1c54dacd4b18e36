// Refuses a file or text that is too large before it is sent, as the server would give no page.

for (const field of document.querySelectorAll("[data-limit]")) {
  if (!(field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement)) continue;
  field.addEventListener("change", () => {
    const file = field instanceof HTMLInputElement ? field.files?.[0] : undefined;
    const isTooLarge = (file ?? new Blob([field.value])).size > Number(field.dataset.limit);
    field.setCustomValidity(isTooLarge ? (field.dataset.tooLarge ?? "") : "");
    field.reportValidity();
  });
}
