import { BY_JSON } from '../agents/entries';
import {
  type LauncherAgent,
  type LauncherPlan,
  NO_NODE,
  NODE_CHECK,
  REFUSAL_START,
  UNTRUSTED_VARIABLES,
} from './launcher-plan';

const USUAL_NODES = [
  'C:\\Program Files\\nodejs\\node.exe',
  'C:\\nvm4w\\nodejs\\node.exe',
  '%home%\\scoop\\apps\\nodejs\\current\\node.exe',
];
/** Folders with one Node each, and where it lies in them. */
const VERSION_FOLDERS = [
  ['AppData\\Local\\nvm\\v*', 'node.exe'],
  ['AppData\\Roaming\\nvm\\v*', 'node.exe'],
  ['AppData\\Roaming\\fnm\\node-versions\\*', 'installation\\node.exe'],
  ['AppData\\Local\\Volta\\tools\\image\\node\\*', 'node.exe'],
];

/**
 * The same steps as the POSIX launcher. cmd reads a script in the console's code page, so the home folder, which may
 * have any letters, is never written out: the script finds it from its own place.
 */
export function windowsLauncher(plan: LauncherPlan): string {
  const text = (value: string): string =>
    value.replaceAll('%', '%%').replaceAll(`${plan.home.replaceAll('%', '%%')}\\`, '%home%\\');
  const script = `setlocal EnableExtensions DisableDelayedExpansion
for %%h in ("%~dp0..\\..") do set "home=%%~fh"
set "loader=${text(plan.loader)}"
set "node=${text(plan.node ?? '')}"
set "errorlevel="
set "started="
set "denial="
if "%~1"=="hook" goto agent
if "%~1"=="mcp" goto agent
if not exist "%node%" for %%n in (node.exe) do set "node=%%~$PATH:n"
if not exist "%node%" call :find_node || exit /b 1
"%node%" "${text(plan.cli)}" %*
exit /b %errorlevel%

:agent
${[...UNTRUSTED_VARIABLES, 'TASKBELL_LAUNCHER'].map((name) => `set "${name}="`).join('\n')}
set "USERPROFILE=%home%"
if "%~1"=="hook" goto hook
if not exist "%node%" call :find_node || exit /b 1
"%node%" "%loader%" mcp
exit /b %errorlevel%

:hook
if not exist "%node%" call :find_node || goto failed
for %%f in ("%loader%" "${text(plan.hook)}") do if not exist "%%~f" (goto failed) else if "%%~zf"=="0" goto failed
if "%~4"=="${BY_JSON}" goto by_json
set "started=1"
"%node%" "%loader%" %*
if "%errorlevel%"=="0" exit /b 0
if "%errorlevel%"=="2" if not "%~3"=="event" exit /b 2
goto failed

:by_json
"%node%" "%loader%" %1 %2 %3
if "%errorlevel%"=="0" exit /b 0

:failed
if not "%~3"=="gate" exit /b 0
set "reason=${REFUSAL_START}"
${plan.agents.map(({ id, refusal }) => `if "%~2"=="${id}" set "reason=${text(refusal)}"`).join('\n')}
${plan.agents.map(denialLine).join('')}setlocal EnableDelayedExpansion
>&2 echo(!reason!
if defined started exit /b 2
if not defined denial exit /b 2
echo !denial!
exit /b 0

:find_node
${USUAL_NODES.map((path) => `set "node=${path}"\ncall :works && exit /b 0`).join('\n')}
${VERSION_FOLDERS.map(([folders, program]) => `for /d %%d in ("%home%\\${folders}") do set "node=%%~d\\${program}" & call :works && exit /b 0`).join('\n')}
set "ELECTRON_RUN_AS_NODE=1"
${plan.editors.map((path) => `set "node=${text(path)}"\nif exist "%node%" exit /b 0\n`).join('')}>&2 echo ${NO_NODE}
exit /b 1

:works
if not exist "%node%" exit /b 1
"%node%" -e "${NODE_CHECK}" <nul >nul 2>&1
exit /b %errorlevel%
`;
  const codePage = /[^\0-~]/.test(script) ? '"%SystemRoot%\\System32\\chcp.com" 65001 <nul >nul\n' : '';
  const heading =
    '@echo off\nrem The program that agents call. TaskBell rewrites this file at each set-up and upgrade.\n';
  return `${heading}${codePage}${script}`.replaceAll('\n', '\r\n');
}

function denialLine({ id, denial, isMixed }: LauncherAgent): string {
  const asked = isMixed ? `if "%~4"=="${BY_JSON}" ` : '';
  return denial ? `if "%~2"=="${id}" ${asked}set denial=${escapedJson(denial)}\n` : '';
}

/** With JSON's own escapes for all that cmd or its code page would change. */
function escapedJson(json: string): string {
  return json.replace(
    /[%!^&|<>()]|[^ -~]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
