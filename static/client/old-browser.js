// Every browser must be able to parse this. lobby/static_files/inline_scripts.py explains it.
if (!(window.AbortSignal && "throwIfAborted" in AbortSignal.prototype && "Segmenter" in Intl)) {
  document.write(Object(document.getElementById("old-browser")).getAttribute("data-page"));
}
