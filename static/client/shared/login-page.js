// The script of the pages that log a visitor in. Back from the first page after a login would show
// such a form again, as if the login had failed, so it leads to the hall instead.

import { byId, loadedFromHistory } from "./dom.js";

if (loadedFromHistory() && byId("inbox").dataset.user) location.replace("/");
