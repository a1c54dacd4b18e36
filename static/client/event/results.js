// The script of an event's results page. A phone's browser hides its own way to print.

import { byId } from "../shared/dom.js";

byId("print").addEventListener("click", () => print());
