import type { Call, Kind } from '../call';
import { isNamedFor, taskNames } from '../tasks';
import { leadingVerbs, PRODUCTION } from '../verbs';

const PUBLISH = 'publishes a package';
const WITHDRAW = 'withdraws or changes a published package';
const IMAGE = 'pushes an image to a registry';
const DEPLOY = 'deploys to a live service';
const STORE = 'ships a build to users';

const NODE = 'npm pnpm yarn bun';
const CONTAINERS = 'docker podman nerdctl buildah finch';

const PACKAGE_FILES =
  '*.whl *.gem *.nupkg *.crate *.deb *.rpm *.snap *.charm *.apk *.aab *.ipa *.vsix *.xpi *.crx *.jar *.tgz *.zip';

/** Any other program's `deploy` or `publish` subcommand is caught by `verbReason`, and needs no row. */
export const deployPublish: Kind = {
  name: 'deploy-publish',
  rules: [
    [`${NODE} deno cargo poetry uv hatch flit pdm rye lerna`, 'publish !-n', PUBLISH],
    ['yarn', 'npm publish', PUBLISH],
    ['yarn', 'workspaces ... publish', PUBLISH],
    [NODE, 'unpublish|deprecate', WITHDRAW],
    [NODE, 'dist-tag|owner|access add|rm|remove|set|grant|revoke|public', WITHDRAW],
    ['cargo gem', 'yank', WITHDRAW],
    ['cargo gem', 'owner --add|--remove|-a|-r', WITHDRAW],
    ['cargo', 'release --execute|-x', PUBLISH],
    ['cargo', 'workspaces|ws|lambda|shuttle publish|deploy', PUBLISH],
    ['twine cabal stack anaconda conan luarocks devpi maturin', 'upload|publish', PUBLISH],
    ['setup.py', '... upload|register', PUBLISH],
    ['gem nuget choco buf cloudsmith cachix attic', 'push', PUBLISH],
    ['dotnet', 'nuget push|delete', PUBLISH],
    ['pod', 'trunk|repo push|delete|deprecate', PUBLISH],
    ['dart flutter', 'pub publish !-n', PUBLISH],
    ['swift', 'package-registry publish', PUBLISH],
    ['mvn mvnw', '... deploy|deploy:*|release:perform|jib:build', PUBLISH],
    ['gradle gradlew', '... jib|uploadarchives|bintrayupload', PUBLISH],
    [
      'publish-module publish-script publish-psresource cpan-upload np release-it semantic-release clean-publish',
      '!-d|--preview',
      PUBLISH,
    ],
    ['goreleaser', 'release !--snapshot|--skip=*publish*|--skip-publish', PUBLISH],
    ['goreleaser', '$ !--snapshot', PUBLISH],
    ['jreleaser release-plz', 'release|full-release', PUBLISH],
    ['nx', 'release !version|changelog|plan', PUBLISH],
    ['jfrog jf', 'rt upload|u', PUBLISH],
    [CONTAINERS, 'push', IMAGE],
    [CONTAINERS, 'image|manifest|compose push', IMAGE],
    [CONTAINERS, 'build|buildx|compose --push|--output=*push=true*|--output=type=registry*', IMAGE],
    [CONTAINERS, 'buildx imagetools create', IMAGE],
    ['docker-compose helm oras crane ollama cog', 'push|cm-push', IMAGE],
    ['crane', 'copy|cp|tag', IMAGE],
    ['skopeo', 'copy|sync * docker://*', IMAGE],
    ['ko', 'apply|publish', IMAGE],
    ['huggingface-cli hf', 'upload*', 'uploads files to a public hub'],
    ['vercel vc', '$ !-v', DEPLOY],
    ['vercel vc', '.|./* $', DEPLOY],
    ['render', 'deploys create', DEPLOY],
    ['vercel vc now', '--prod|--target=production !build|ls|list|pull|env|logs|inspect', DEPLOY],
    ['vercel vc', 'promote|rollback|redeploy|alias !ls', DEPLOY],
    ['surge gh-pages', '!list|whoami|login', DEPLOY],
    ['mkdocs', 'gh-deploy', DEPLOY],
    ['ng hugo', 'deploy', DEPLOY],
    ['fly flyctl', 'launch !--no-deploy', DEPLOY],
    ['railway azd', 'up|redeploy', DEPLOY],
    ['wrangler', 'rollback', DEPLOY],
    ['heroku', 'container:push|container:release|releases:rollback|rollback|pipelines:promote', DEPLOY],
    ['git', 'push heroku*|dokku*|production|prod|deploy|live', DEPLOY],
    ['cf amplify clasp platform upsun apify balena zapier faas-cli', 'push', DEPLOY],
    ['supabase', 'db push', DEPLOY],
    ['kamal', 'setup|redeploy|rollback', DEPLOY],
    ['zappa', 'update|rollback', DEPLOY],
    ['shopify', 'theme|app push|release', DEPLOY],
    ['gcloud', 'builds submit', DEPLOY],
    ['az', 'webapp|containerapp up', DEPLOY],
    ['az', 'webapp|functionapp deployment source config-zip', DEPLOY],
    ['az', 'storage blob upload-batch', DEPLOY],
    ['rsync scp', '+*:/var/www*|*:/srv/*|*:*public_html*|*:/usr/share/nginx* !-n', DEPLOY],
    ['pm2', 'deploy', DEPLOY],
    ['forge', 'script|create --broadcast', 'sends transactions to a blockchain'],
    ['go', 'run */deploy|*/deploy/*|*/publish|*/release', DEPLOY],
    ['aws', 's3 sync * s3://*', 'uploads a folder over what a bucket holds'],
    ['eas eas-cli', 'submit|update', STORE],
    ['eas eas-cli', 'build --auto-submit', STORE],
    ['fastlane', '... release|beta|deliver|pilot|supply|deploy*|upload*|appstore|testflight|production', STORE],
    ['fastlane', '... internal|alpha|playstore|publish*|promote*|distribute*', STORE],
    ['altool', '--upload-app|--upload-package', STORE],
    ['appcenter code-push shorebird', '... release|release-react|patch !list', STORE],
    ['snapcraft chrome-webstore-upload butler', 'upload|push|release', STORE],
    ['web-ext', 'sign', STORE],
    ['electron-builder', '--publish|-p !never|--publish=never', STORE],
    ['ansible-galaxy', 'collection publish', PUBLISH],
    ['dput dupload', '!-s', PUBLISH],
    ['zapier', 'promote', DEPLOY],
    ['faas-cli', 'up', DEPLOY],
    ['fission kn', 'function|fn|service create|update', DEPLOY],
    ['steamcmd', '++run_app_build*', STORE],
  ],
  phrases: [
    ['push upload submit release promote ship rollout rollback', PRODUCTION, DEPLOY],
    [
      'push upload submit release distribute',
      `package image chart module artifact bundle theme extension app site project ${PACKAGE_FILES}`,
      PUBLISH,
    ],
    ['promote rollback yank', 'release version build deployment rollout package', 'changes which release is live'],
  ],
  check: (call) => verbReason(call) ?? taskReason(call),
};

function verbReason(call: Call): string | undefined {
  const verbs = leadingVerbs(call);
  if (verbs.includes('deploy') || verbs.includes('redeploy')) return DEPLOY;
  return verbs.includes('publish') || verbs.includes('unpublish') ? 'publishes to the outside world' : undefined;
}

function taskReason(call: Call): string | undefined {
  // A task such as `build:release` or `linkRelease` only builds with the release settings.
  const releases = (name: string[]): boolean =>
    isNamedFor(name, 'release') && !name.includes('build') && !call.program.startsWith('gradle');
  const deploys = (name: string[]): boolean =>
    isNamedFor(name, 'deploy redeploy publish ship rollout promote') ||
    releases(name) ||
    (isNamedFor(name, 'push upload submit') &&
      isNamedFor(
        name,
        'docker image images prod production staging registry pypi npm s3 cdn store appstore testflight',
      ));
  return taskNames(call).some(deploys) ? 'runs a script or task named for deploying' : undefined;
}
