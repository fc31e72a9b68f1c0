import path from 'node:path';

const OFFICE = 'application/vnd.openxmlformats-officedocument';
const TYPES = new Map(
  Object.entries({
    csv: 'text/csv',
    docx: `${OFFICE}.wordprocessingml.document`,
    gif: 'image/gif',
    html: 'text/html',
    jpeg: 'image/jpeg',
    jpg: 'image/jpeg',
    json: 'application/json',
    mp3: 'audio/mpeg',
    mp4: 'video/mp4',
    pdf: 'application/pdf',
    png: 'image/png',
    svg: 'image/svg+xml',
    txt: 'text/plain',
    webp: 'image/webp',
    xlsx: `${OFFICE}.spreadsheetml.sheet`,
    xml: 'text/xml',
    zip: 'application/zip',
  }),
);

/** Pages often check the type of an uploaded file, which a browser takes from its name. */
export const mediaTypeOf = (name: string): string =>
  TYPES.get(path.extname(name).slice(1).toLowerCase()) ?? 'application/octet-stream';
