import { registerHooks } from "./node/register-hooks.js";

registerHooks();
