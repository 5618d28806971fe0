interface WebpackConfig {
  module?: { parser?: { javascript?: object } };
}

/** For `Worker.create` or `bundleWorkflowCode`. A workflow must be one file, so this inlines toolcrib's `import()`. */
export const bundlerOptions = {
  webpackConfigHook<Config extends WebpackConfig>(config: Config): Config {
    const javascript = { ...config.module?.parser?.javascript, dynamicImportMode: "eager" };
    return { ...config, module: { ...config.module, parser: { ...config.module?.parser, javascript } } };
  },
};
