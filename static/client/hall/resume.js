// Sends the page's form at once. Sent while the page loads, it leaves no step for the Back button.

import { byId } from "../shared/dom.js";

/** @type {HTMLFormElement} */ (byId("wish")).submit();
