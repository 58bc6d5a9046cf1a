import { App } from "./app";
import { readReport } from "./data/report";

const app = new App(readReport());
document.getElementById("no-script")?.replaceWith(app.element);
void app.followRoute();
