// The text of Django's widget for choosing groups and permissions, which Django's catalogues lack in
// a language. No page loads this file. lobby/django_text.py says why the text is marked here.

import { gettext, ngettext } from "../shared/text.js";

gettext('Choose %s by selecting them and then select the "Choose" arrow button.');
gettext('Remove %s by selecting them and then select the "Remove" arrow button.');
gettext("Choose all %s");
gettext("Remove all %s");
gettext("Choose selected %s");
gettext("Remove selected %s");
gettext("Type into this box to filter down the list of selected %s.");
gettext("(click to clear)");
ngettext("%s selected option not visible", "%s selected options not visible", 0);
