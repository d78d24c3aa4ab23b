// Loaded into a process, and its threads, before gistree is. A folder store ends every write with a rename, so this
// sends the process a signal at an exact point of its work, however busy the machine is.
const fs = require('node:fs');

const { signal, pattern, after } = JSON.parse(process.env.TEST_TRIPWIRE);
const rename = fs.renameSync;
let passed = 0;

fs.renameSync = (from, to) => {
  rename(from, to);
  if (!new RegExp(pattern).test(to) || ++passed !== after) return;
  fs.writeSync(2, 'tripped\n');
  process.kill(process.pid, signal);
};
