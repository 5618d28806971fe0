// Results apply class-transformer's rules, which that package keeps to itself. Under Node they are found in
// `require.cache`. A bundle has no such list, so the bundled module announces them.

/** The module of class-transformer that holds its metadata. */
export const STORAGE_MODULE = /[\\/]class-transformer[\\/](?:cjs|esm5|esm2015)[\\/]storage\.js$/;

/** The code of that module, with a last line that announces its metadata. */
export function announceStorage(path: string, code: string): string {
  const holder = /cjs[\\/]storage\.js$/.test(path) ? "exports." : "";
  const copies = 'globalThis[Symbol.for("toolcrib.classTransformer")]';
  return `${code}\n(${copies} = ${copies} || new Set()).add(${holder}defaultMetadataStorage);\n`;
}
