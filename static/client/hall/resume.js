// Submits the form that the visitor sent before logging in. Because this happens while the page is
// loading, the page adds no entry to the browser's history.

import { byId } from "../shared/dom.js";

/** @type {HTMLFormElement} */ (byId("resumed-form")).submit();
