// The entry of a served page of results.

import { keepUp } from "./live.js";

keepUp();
