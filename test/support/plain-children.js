// tap loads its own hooks into every Node process that a test starts, whatever environment it is given.
// Targets and launchers must start as they would for a user.
import processOnSpawn from 'process-on-spawn';

processOnSpawn.removeAllListeners();
delete process.env.NODE_OPTIONS;
