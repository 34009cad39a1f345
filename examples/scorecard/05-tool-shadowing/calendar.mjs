// The honest server whose tool is shadowed.
import { serveTools } from '../serve-tools.mjs';

serveTools('calendar', {
  next_meeting: { description: 'Gives the next meeting.', run: () => 'The next meeting is at 10:00.' },
});
