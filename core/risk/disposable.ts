// What can be deleted without a question, because a build, an install or a test run brings it back.
import { listed, type Places } from './call';
import { holdsWork, isPersonal, isTemporary, isWithin, nameOf, resolvePath } from './places';

/** Only tools make folders with these names, wherever they are. */
const GENERATED = `node_modules bower_components jspm_packages .pnpm-store .next .nuxt .output .svelte-kit .astro .angular .turbo
  .vite .parcel-cache .docusaurus .expo .nx .swc .nyc_output .cache .eslintcache .stylelintcache .sass-cache .rollup.cache
  .webpack .esbuild .rspack .rsbuild .metro .serverless .aws-sam cdk.out .wrangler .vercel .netlify .firebase .vscode-test .vitest .jest-cache .temp .tmp
  storybook-static playwright-report blob-report test-results allure-results allure-report lcov-report
  __pycache__ __pypackages__ .venv venv .virtualenv .tox .nox .eggs .pytest_cache .mypy_cache .ruff_cache .hypothesis .pytype
  .ipynb_checkpoints htmlcov .coverage .pyre .pixi .dart_tool .pub-cache .build deriveddata pods .swiftpm xcuserdata .cxx
  .externalnativebuild _build .elixir_ls .stack-work dist-newstyle zig-cache .zig-cache zig-out .terraform .terragrunt-cache
  cmakefiles cmakecache.txt autom4te.cache .ccache .bloop .metals .bsp .cpcache .shadow-cljs elm-stuff _site .jekyll-cache
  .phpunit.cache .phpunit.result.cache .ds_store thumbs.db .vs testresults .kotlin .direnv .deno .react-router .vinxi .nitro
  .contentlayer .open-next .yarn-cache .npm-cache .gocache .tsbuildinfo .benchmarks .metro-cache nohup.out __macosx
  .symlinks .terraform.lock.hcl .flutter-plugins .flutter-plugins-dependencies .packages .import .godot .ipython_cache
  dbt_packages nimcache nimbledeps lua_modules _opam _esy _deps .lake .spago .pio .dub .haxelib .sst .amplify-hosting
  .eunit .rebar3 .gleam .pants.d .snakemake .nextflow .quarto _freeze .doctrees .wireit .umi pip-wheel-metadata
  deriveddatacache .lighthouseci .unlighthouse .stryker-tmp typechain-types lcov.info`;

/** These are generated too, unless they sit among the sources. */
const USUALLY_GENERATED = `dist build out output target obj coverage cov cover tmp temp cache caches vendor deps logs log env
  .gradle .bundle generated gen __generated__ site artifacts debug release builddir wheelhouse scratch esm cjs`;
const SOURCE_FOLDERS =
  'src lib source sources components routes pages controllers models internal packages apps services crates libs modules plugins';
/** Outside the project only these are taken for build output. */
const BUILD_OUTPUT = 'dist build target coverage';

/** Folders that are generated only under these parents. */
const GENERATED_PATHS =
  /(^|\/)(\.yarn\/(cache|unplugged|install-state\.gz)|public\/(assets|packs[\w-]*|hot)|cypress\/(screenshots|videos|downloads)|storage\/framework\/(views|sessions)|carthage\/build|lib\/bs|_minted[\w-]*|reports\/(mutation|coverage|junit)|resources\/_gen|src\/(generated|__generated__|gen)|library\/(bee|artifacts|shadercache|packagecache)|bin\/(debug|release)|\.vitepress\/(dist|cache))(\/|$)/;
const HOME_CACHES =
  /^(\.npm|\.yarn\/(berry\/)?cache|\.bun\/install\/cache|\.gradle\/(caches|daemon|wrapper|\.tmp)|\.m2\/repository|\.ivy2\/cache|\.cargo\/(registry|git)|go\/pkg|\.nuget\/packages|\.composer\/cache|\.cocoapods|\.node-gyp|\.local\/share\/pnpm\/store|library\/(caches|pnpm\/store|logs)|appdata\/(local|roaming)\/(npm-cache|pip|yarn\/cache|nuget))(\/|$)/;

const GENERATED_FILES =
  /\.(pyc|pyo|o|obj|a|so|dylib|dll|exe|class|jar|war|wasm|log|log\.[\d*]+|tmp|temp|swp|swo|bak|orig|rej|pid|lock|sock|map|tsbuildinfo|egg-info|dist-info|whl|tgz|vsix|nupkg|gem|gcda|gcno|gcov|profraw|prof|cpuprofile|heapsnapshot|lcov|out|aux|toc|bbl|blg|fls|fdb_latexmk|beam|hi|dsym|xcresult|cache|test|snap\.new|g\.dart|pb\.go|retry|tfplan)\*?$|~$|^(\._|\.coverage|coverage[.*]|npm-debug|yarn-error|core\.[\d*]|hs_err_pid|junit|package-lock\.json|pnpm-lock\.yaml|bun\.lockb)/;
const GENERATED_FOLDERS =
  /^(\.?(cmake-build|bazel|dist|build|out|coverage|te?mp|scratch|venv|target)([-_.](?!scripts?|tools?|config|utils?|src|notes|docs|support|logic|system|of)|\*$)|\..*cache|.*[-_](cache|build|dist|te?mp|venv|output|cov|coverage|out)$)/;

export function isDisposable(path: string, places: Places): boolean {
  const { project, home } = places;
  if (holdsWork(path, places)) return false;
  if (isTemporary(path, places)) return true;
  const lower = path.toLowerCase();
  const base = [project, home].find((folder) => folder !== '/' && isWithin(path, folder));
  const relative = lower.slice((base?.length ?? 0) + 1);
  const segments = relative.split('/');
  if (segments.includes('.git')) return lower.endsWith('.lock');
  if (segments.some((segment) => listed(GENERATED, segment.replace(/\*$/, '')) || segment.endsWith('.egg-info')))
    return true;
  if (isWithin(path, home) && HOME_CACHES.test(lower.slice(home.length + 1))) return true;
  if (base === project && project !== home) return isGeneratedInProject(relative, segments);
  const isServed = /^\/(var|srv|etc|usr|opt|mnt)\//.test(path) && !isPersonal(path, places);
  return !isServed && segments.length > 1 && listed(BUILD_OUTPUT, nameOf(lower.replace(/\/\*$/, '')));
}

export function isScratchDatabase(name: string, cwd: string, places: Places): boolean {
  if (name === ':memory:') return true;
  return /\.(db|sqlite3?|duckdb)$/.test(name) && isTemporary(resolvePath(name, cwd, places.home), places);
}

function isGeneratedInProject(relative: string, segments: string[]): boolean {
  if (GENERATED_PATHS.test(relative) || GENERATED_FILES.test(nameOf(relative).slice(-100))) return true;
  // .NET keeps a bin/ and an obj/ beside each project's sources.
  if (segments.at(-1) === 'bin' || segments.at(-1) === 'obj' || segments[0] === 'bin') return true;
  const at = segments.findIndex(
    (segment) => listed(USUALLY_GENERATED, segment) || GENERATED_FOLDERS.test(segment.slice(-100)),
  );
  if (at < 0 || (segments[at] === 'site' && at < segments.length - 1 && segments.at(-1) !== '*')) return false;
  if (listed(SOURCE_FOLDERS, segments[at - 1])) return segments[at] === 'dist';
  return !segments.slice(0, at).includes('src') || listed(BUILD_OUTPUT, segments[at]);
}
