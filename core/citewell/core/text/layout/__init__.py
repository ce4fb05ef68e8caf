"""From text placed on pages, by a PDF or by OCR, to paragraphs, headings and rows."""
