/** The extensions that Claude Code imports, from the case `imports/extensions`. */
const IMPORTABLE_EXTENSIONS = new Set(
  `md txt text rst adoc asciidoc org tex latex json yaml yml toml xml csv ini cfg conf config properties env html htm
  css scss sass less js jsx ts tsx mjs cjs mts cts vue svelte astro ejs hbs pug jade py pyi pyw rb erb rake go rs java
  kt kts scala c cpp cc cxx h hpp hxx cs swift sh bash zsh fish ps1 bat cmd sql graphql gql proto php pl pm lua r dart
  ex exs erl hrl clj cljs cljc edn hs lhs elm ml mli f f90 f95 for cmake make makefile gradle sbt lock log diff patch`.split(
    /\s+/,
  ),
);

/** `extension` is empty, or starts with its dot. */
export function isImportableExtension(extension: string): boolean {
  return extension === '' || IMPORTABLE_EXTENSIONS.has(extension.slice(1).toLowerCase());
}
