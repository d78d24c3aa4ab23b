export { provideServices as setup } from './services.ts';
