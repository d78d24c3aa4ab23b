import manifest from '../../package.json' with { type: 'json' };

/** This release's folder: its version, less the patch number. */
export const CURRENT = manifest.version.replace(/\.\d+$/, '');
