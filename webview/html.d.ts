/** scripts/inline-page.ts bundles an imported page into one string. */
declare module '*.html' {
  const page: string;
  export default page;
}
