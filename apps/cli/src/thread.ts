export { default } from '@gistree/pipeline/thread';
