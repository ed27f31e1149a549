// An agent's own prompt as a request, and the user's answer as the agent is told it.
import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { unlessMissing } from '../private-files';
import type { Answer } from '../requests/outcome';
import { questionBody } from '../requests/questions';
import type { ApprovalBody, QuestionBody, Subject } from '../requests/request';
import { OWN_REASON } from '../requests/subject';
import { isSecretFile } from '../risk/secret-files';
import { shorten } from '../text';
import { pathWithin } from '../within';
import type { Action, Reply } from './hooks';
import type { Payload } from './payload';
import type { PromptScene } from './steering';
import { fileAction } from './tool-calls';

/** An input with a file's name and one of these is a change to that file, whatever the tool is called. */
const CONTENT_FIELDS = ['content', 'contents', 'text', 'edits', 'new_string', 'new_source', 'files'];
/** A reply is written in one go, so it must fit in a pipe's buffer. */
const LONGEST_REASON = 4000;

/** For a payload with `tool_name` and `tool_input`. */
export function permissionBody(payload: Payload, action: Action, scene: PromptScene): ApprovalBody {
  const [tool, input] = [payload.text('tool_name') ?? '', payload.at('tool_input')];
  if (action.type === 'command') {
    return { kind: 'approval', command: action.command, shell: action.shell, reason: OWN_REASON };
  }
  const found = fileAction('write', input);
  const paths = 'paths' in found ? found.paths.map((path) => resolve(scene.cwd, path)) : [];
  const carriesFile = input.has('files') || (paths.length > 0 && CONTENT_FIELDS.some((field) => input.has(field)));
  const json = JSON.stringify(input, null, 2) ?? '';
  if (action.type !== 'write' && !carriesFile) return bodyAbout(tool, { type: 'tool', content: json });
  const content = (action.type === 'write' ? diffOf(input) : undefined) ?? json;
  const named = [...paths, ...input.list('files').flatMap((file) => file.text('path') ?? [])];
  const credential = named.some((path) => isCredential(path, scene.machine.home));
  const names = paths.map((path) => pathWithin(scene.cwd, path) ?? path).join(', ');
  return bodyAbout(`${tool} ${names}`.trim(), { type: 'edit', content, credential });
}

export function bodyAbout(name: string, subject: Subject, reason: string = OWN_REASON): ApprovalBody {
  return { kind: 'approval', command: name, shell: 'bash', reason, subject };
}

/** The agents' own question cards all take typed text. What an option means goes in the context. */
export function questionsIn(input: Payload): QuestionBody {
  const asked = input.list('questions');
  const meanings = asked
    .flatMap((question) => question.list('options'))
    .filter((option) => option.text('description'))
    .map((option) => `${option.text('label')}: ${option.text('description')}`);
  const questions = asked.map((question) => ({
    question: question.text('question') ?? '',
    options: question.list('options').flatMap((option) => option.text('label') ?? []),
    multiSelect: question.at('multiSelect').toJSON() === true,
    allowFreeText: true,
  }));
  return questionBody(questions, meanings.join('\n'));
}

/** What the model is told of a denial or a dismissal. */
export function refusalOf(answer: Answer): string {
  if (answer.status === 'dismissed') return 'The user chose not to answer.';
  const reason = answer.status === 'denied' ? answer.reason?.trim() : undefined;
  return reason ? `The user denied this, saying: "${shorten(reason, LONGEST_REASON)}".` : 'The user denied this.';
}

export function decisionReply(decision: object): Reply {
  return { stdout: { hookSpecificOutput: { hookEventName: 'PermissionRequest', decision } } };
}

/** Undefined for an input with any field that the diff would not show. */
function diffOf(input: Payload): string | undefined {
  const keys = Object.keys(input.toJSON() ?? {}).filter((key) => key !== 'file_path');
  const only = (...known: string[]): boolean => keys.every((key) => known.includes(key));
  const marked = (mark: string, text: string): string => text.replace(/^(?=[^])|(?<=\n)(?=[^])/g, mark);
  const [before, after, whole] = ['old_string', 'new_string', 'content'].map((key) => input.at(key).text());
  if (whole !== undefined && only('content')) return `@@ the whole file @@\n${marked('+', whole)}`;
  if (before !== undefined && after !== undefined && only('old_string', 'new_string', 'replace_all')) {
    const where = input.at('replace_all').toJSON() ? 'every match' : 'one match';
    return `@@ ${where} @@\n${marked('-', before)}\n${marked('+', after)}`;
  }
  return only('command') ? input.text('command') : undefined;
}

/** A link's own name may say nothing of where it leads. */
function isCredential(path: string, home: string): boolean {
  const slashed = (text: string): string => text.replaceAll('\\', '/');
  const target = unlessMissing(() => realpathSync(path)) ?? path;
  return [path, target].some((each) => isSecretFile(slashed(each), slashed(home), true));
}
