export { detectDialect, takeDeclaredDelimiter } from "./csv-dialect.ts";
export { type Dialect, inPattern, lineEnd, rowParser } from "./csv-rows.ts";
export { checkFooter, isEndMark, tailSize } from "./footer.ts";
export { findHeader, type HeaderOptions, headSize, type Layout } from "./header.ts";
export { counted, FileRefusal, type Finding, refusal, shown } from "./refusal.ts";
export { cellAt, excerpt, isBlank, type Kind, type Row } from "./row.ts";
export { countLineBreaks, maxRowLength, openWindow, rowTooLong, type TextWindow, take, takeLines } from "./window.ts";
