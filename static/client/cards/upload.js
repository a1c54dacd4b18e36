// Refuses a file that is too large before it is sent, as the server would answer without a page.

const field = document.querySelector("input[data-limit]");

if (field instanceof HTMLInputElement) {
  field.addEventListener("change", () => {
    const isTooLarge = (field.files?.[0]?.size ?? 0) > Number(field.dataset.limit);
    field.setCustomValidity(isTooLarge ? (field.dataset.tooLarge ?? "") : "");
    field.reportValidity();
  });
}
