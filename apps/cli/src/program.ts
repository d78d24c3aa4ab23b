import { Command } from 'commander';
import manifest from '../../../package.json' with { type: 'json' };
import { addActions } from './commands/actions.ts';
import { addAsk } from './commands/ask.ts';
import { addDialogue } from './commands/dialogue.ts';
import { addDoctor } from './commands/doctor.ts';
import { addExport } from './commands/export.ts';
import { addHierarchy } from './commands/hierarchy.ts';
import { addJobCommands } from './commands/jobs.ts';
import { addList } from './commands/list.ts';
import { addMark } from './commands/mark.ts';
import { addMcp } from './commands/mcp.ts';
import { addPages } from './commands/pages.ts';
import { addPeople } from './commands/people.ts';
import { addRead } from './commands/read.ts';
import { addReconstruct } from './commands/reconstruct.ts';
import { addRemove } from './commands/remove.ts';
import { addRun } from './commands/run.ts';
import { addSchedule } from './commands/schedule.ts';
import { addSearch } from './commands/search.ts';
import { addServe } from './commands/serve.ts';
import { addShow } from './commands/show.ts';
import { addSubmit } from './commands/submit.ts';
import { addVerify } from './commands/verify.ts';
import { addWorker } from './commands/worker.ts';

const COMMANDS = [
  addRun,
  addRead,
  addReconstruct,
  addVerify,
  addList,
  addAsk,
  addSearch,
  addActions,
  addMark,
  addPeople,
  addPages,
  addShow,
  addExport,
  addRemove,
  addDialogue,
  addHierarchy,
  addMcp,
  addServe,
  addWorker,
  addSubmit,
  addJobCommands,
  addSchedule,
  addDoctor,
];

/** A command loads what it needs only when it runs, so that every other one starts quickly. */
export function createProgram(): Command {
  const program = new Command('gistree')
    .description('Turns transcripts into lossless summary trees and token-budgeted Markdown packets.')
    .version(manifest.version)
    .showHelpAfterError('Add --help to see the usage.')
    .exitOverride()
    .addHelpText(
      'after',
      '\nStart with:  gistree run FOLDER_OF_TRANSCRIPTS\n\nExit status: 0 all done; 1 something failed or is partial; 2 wrong usage or configuration; 3 answers are needed.',
    );
  for (const add of COMMANDS) add(program);
  return program;
}
