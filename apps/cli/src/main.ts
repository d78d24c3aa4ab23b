import { hasCode } from '@gistree/core';
import { carryOut } from './carry-out.ts';
import { EXIT } from './output.ts';

// A reader such as `head` has seen enough.
process.stdout.on('error', (error) => process.exit(hasCode(error, 'EPIPE') ? process.exitCode : EXIT.failed));

await carryOut(process.argv.slice(2));
