export { checkPacket } from './check.ts';
export { FILES, INDEX } from './files.ts';
export { type Packet, renderPacket } from './render.ts';
