// The commands that lead the user through steps. This is the entry of their bundle.
export { runDoctor } from './doctor';
export { showLog } from './logs';
export { copyTopic, pairPhone, rotateTopic } from './pairing';
export { removeFromAgents } from './removal';
export { setUp, toggleApprovals } from './set-up';
export { openSettings } from './settings-picker';
export { snooze } from './snooze';
export { askTestQuestion, sendTestNotification } from './trials';
