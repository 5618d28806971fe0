// The package's own types declare it under its former name.
declare module "@mixmark-io/domino" {
  interface IncrementalParser {
    end(html: string): void;
    /** Parses until `shouldPause` says so, and tells whether input is left. */
    process(shouldPause: () => boolean): boolean;
    /** `_nextnid` counts the nodes that have been put into the document. */
    document(): Document & { _nextnid: number };
  }
  const domino: { createIncrementalHTMLParser(): IncrementalParser };
  export default domino;
}

declare module "@mozilla/readability/JSDOMParser.js" {
  export default class JSDOMParser {
    parse(xml: string, url: string): Document;
  }
}
