// The script of every page of the site.

import "./composition.js";
import "./digits.js";
import "./forms.js";
import "./banner.js";
import "./dismiss.js";
import "./back.js";
