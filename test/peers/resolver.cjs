// Resolves the packages that this folder installs from here, so that the source and the tests run on those versions.
const { dependencies } = require("./package.json");

module.exports = (request, options) => {
  const name = request.split("/", request.startsWith("@") ? 2 : 1).join("/");
  // The oracles for schemas, in `lib/`, come from the newest SDKs.
  const isOurs =
    name in dependencies &&
    name !== "zod" &&
    !request.includes("/lib/") &&
    !options.basedir.includes("node_modules");
  return options.defaultResolver(request, isOurs ? { ...options, basedir: __dirname } : options);
};
