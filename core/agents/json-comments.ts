// Imported on demand, the library would bring its parser and editor into the hook. This brings only its scanner.
export { stripComments } from 'jsonc-parser';
