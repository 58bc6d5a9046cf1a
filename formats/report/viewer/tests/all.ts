import "./decoding";
import "./page";
