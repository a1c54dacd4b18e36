// The script of every page of the site.

import "./forms.js";
import "./banner.js";
