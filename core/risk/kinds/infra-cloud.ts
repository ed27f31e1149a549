import { type Call, type Kind, listed } from '../call';
import { httpRequest, isLocalUrl } from '../http-request';
import { hasArgument } from '../pattern';
import { isNamedFor, taskNames } from '../tasks';
import { leadingVerbs, PRODUCTION, subcommandWords } from '../verbs';

const APPLY = 'changes live infrastructure';
const DESTROY = 'destroys live infrastructure';
const STATE = "edits the infrastructure's recorded state";
const CLUSTER = 'changes a cluster';
const CLUSTER_DELETE = 'deletes resources from a cluster';
const DELETE = 'deletes cloud resources';
const OBJECTS = 'deletes files in cloud storage';

const TERRAFORM = 'terraform tofu opentofu terragrunt tf terramate';
const KUBECTL = 'kubectl oc k kubecolor microk8s k3s';

const RESOURCES = `cluster node nodepool nodegroup instance server machine vm droplet stack deployment infra infrastructure app
  application service unit site domain dns zone bucket volume snapshot backup pool namespace tenant org organization`;

export const infraCloud: Kind = {
  name: 'infra-cloud',
  rules: [
    [TERRAFORM, '... destroy|destroy-all !plan|show', DESTROY],
    [TERRAFORM, 'apply -destroy', DESTROY],
    [TERRAFORM, '... apply|apply-all !plan|show', APPLY],
    [TERRAFORM, 'state rm|mv|push|replace-provider', STATE],
    [TERRAFORM, 'import|taint|force-unlock', STATE],
    [TERRAFORM, 'workspace delete', STATE],
    ['pulumi', 'up|update|import|cancel', APPLY],
    ['pulumi', 'down', DESTROY],
    ['pulumi', 'stack rm', STATE],
    ['serverless sls sst', 'remove|rollback', DESTROY],
    ['azd railway tilt sky ray', 'down', DESTROY],
    ['ansible-playbook', '!--check|-C|--syntax-check|--list-*', 'runs a playbook against its hosts'],
    ['ansible', '-m !ping|setup|debug|gather_facts|shell|command|--check|-C', 'changes the hosts of an inventory'],
    ['salt salt-call salt-ssh', '... state.apply|state.highstate|state.sls !test=true', APPLY],
    [
      'puppet helmfile kapp talosctl colmena skaffold istioctl tk',
      'apply*|sync|run|install|upgrade*|reset|uninstall',
      APPLY,
    ],
    ['nixos-rebuild darwin-rebuild', 'switch|boot', APPLY],
    [KUBECTL, 'delete', CLUSTER_DELETE],
    [KUBECTL, 'apply|create|replace|patch|edit|scale|autoscale|set|expose !view-last-applied|--local', CLUSTER],
    [KUBECTL, 'drain|cordon|uncordon|taint|label|annotate', CLUSTER],
    [KUBECTL, 'rollout restart|undo|pause|resume|latest', CLUSTER],
    [KUBECTL, 'kubectl|adm delete|apply|drain|cordon|scale|patch', CLUSTER],
    ['helm', 'uninstall|delete|del|un', CLUSTER_DELETE],
    ['helm', 'install|upgrade|rollback', CLUSTER],
    ['argocd', 'app sync|rollback|set|create', CLUSTER],
    ['flux linkerd cilium velero', 'bootstrap|uninstall|suspend|resume|reconcile|upgrade', CLUSTER],
    ['velero', 'restore create', CLUSTER],
    ['kubeadm', 'reset|init|join', CLUSTER],
    ['nomad', 'run|stop', CLUSTER],
    ['nomad', 'job|node|alloc run|stop|drain|revert|scale', CLUSTER],
    ['docker', 'stack|service|node|secret rm|remove|deploy|update|scale|rollback', CLUSTER],
    ['docker', 'swarm leave', CLUSTER],
    ['vault bao', 'secrets|auth|audit disable', DELETE],
    ['vault bao', 'operator|token|lease seal|revoke', APPLY],
    ['aws', 's3 rm|rb|mv', OBJECTS],
    ['aws s3cmd s5cmd', '... sync --delete|--delete-removed', OBJECTS],
    ['gsutil', 'rsync -d !-n', OBJECTS],
    ['gcloud', 'storage rsync --delete-unmatched-destination-objects', OBJECTS],
    ['gsutil s3cmd s5cmd mc mcli b2 azcopy', 'rm|rb|del|remove', OBJECTS],
    ['rclone', 'sync|move|deletefile|rmdirs|cleanup !-n', OBJECTS],
    ['az', '... deployment ... create', APPLY],
    ['heroku', 'config:set|config:unset|maintenance:on', "changes a live service's settings"],
    ['virsh', 'undefine|vol-delete', 'deletes a virtual machine'],
    ['vboxmanage', 'unregistervm --delete', 'deletes a virtual machine'],
    ['dnscontrol', 'push', APPLY],
    ['octodns-sync', '--doit', APPLY],
    ['terraspace vela', 'up|down', APPLY],
    ['sceptre', 'launch|create|update', APPLY],
    ['pyinfra', '* * !--dry|fact|debug-inventory', 'changes the hosts of an inventory'],
    [KUBECTL, 'argo rollouts abort|promote|undo|restart|retry|set', CLUSTER],
    ['swift', 'delete', OBJECTS],
    ['cli53', 'rr*|import', 'changes DNS records'],
  ],
  phrases: [
    [
      'remove rm del drop erase deregister unregister revoke evict kill',
      RESOURCES,
      'deletes resources that it manages',
    ],
    [
      'apply scale resize rollback failover switchover drain cordon reboot rebuild reinstall upgrade reset',
      RESOURCES,
      APPLY,
    ],
    ['apply up down provision converge scale restart stop reset remove rm', PRODUCTION, APPLY],
    ['apply up down', '--auto-approve -auto-approve --autoapprove', APPLY],
    ['apply', '@*ctl @*adm -f --filename --yes -y', APPLY],
    ['failover switchover', '*', APPLY],
    ['sync mirror', '--delete --delete-destination --remove', 'deletes files to mirror a folder'],
    ['stop poweroff halt', 'node nodepool instance vm droplet volume', APPLY],
  ],
  check: (call) => verbReason(call) ?? cmdletReason(call) ?? requestReason(call) ?? taskReason(call),
};

/** For these, every verb that changes something counts. For any other program only the destructive ones do. */
const CLOUDS = `aws gcloud az doctl hcloud linode-cli linode vultr-cli vultr scw oci ibmcloud openstack civo exo upctl yc
  eksctl kops heroku fly flyctl vercel vc netlify ntl railway render wrangler firebase supabase cf dokku kamal koyeb atlas
  confluent rpk databricks vault bao modal eb stackit ionosctl ovhcloud metal avn scalingo clever platform upsun
  terminus aptible convox porter qovery northflank juju`;
/** These read `tool service VerbNoun`. */
const ACTION_CLOUDS = 'aliyun tccli';
const DESTRUCTIVE = 'delete deletion destroy terminate purge teardown undeploy deprovision decommission wipe nuke';
const REMOVING = 'rm remove del drop deregister revoke detach disassociate release unset disable deactivate cancel';
const CHANGING = `create update modify put set attach stop reboot restart reset resize scale rebuild deallocate power poweroff shutdown
  failover restore rotate replace upgrade change authorize execute apply swap suspend drain rollback`;

function verbReason(call: Call): string | undefined {
  const words = listed(ACTION_CLOUDS, call.program)
    ? subcommandWords(call).slice(1, 2)
    : leadingVerbs(call).flatMap((verb) => verb.split('-'));
  const isCloud = listed(`${CLOUDS} ${ACTION_CLOUDS}`, call.program);
  if (
    words.length === 0 ||
    (isCloud &&
      hasArgument(
        call.args,
        '--local|--endpoint-url=*localhost*|--endpoint-url=*127.0.0.1*|update-kubeconfig|kubeconfig|--generate-cli-skeleton|--no-execute-changeset',
      ))
  ) {
    return undefined;
  }
  // A project's own script or program may well delete a record or a fixture.
  const isScript = /\.\w+$/.test(call.program) || (!isCloud && /^(\.|bin|target|build|dist)\//.test(call.path));
  if (words.some((word) => listed(DESTRUCTIVE, word) && !(isScript && word === 'delete')))
    return isCloud ? DELETE : 'deletes resources that it manages';
  if (!isCloud) return undefined;
  if (words.some((word) => listed(REMOVING, word))) return DELETE;
  const changes = words.some((word) => listed(CHANGING, word)) && !isAboutLocalFiles(call.program, words);
  return changes || words.join(' ').startsWith('ec2 run instances') || words.join(' ').includes('add iam')
    ? 'changes cloud resources'
    : undefined;
}

/** `supabase stop` ends local containers, and `wrangler d1 migrations create` writes a file. */
function isAboutLocalFiles(program: string, words: string[]): boolean {
  return (
    (program === 'supabase' && words[0] === 'stop') ||
    (words.includes('create') && (words.includes('migrations') || words.length === 1))
  );
}

function cmdletReason({ program }: Call): string | undefined {
  if (!program.includes('-')) return undefined;
  const verb = /^(remove|stop|restart|new|set|update)-(az|ec2|s3|rds|iam|cfn|ddb|lm|eks|ecs|gce|gcs|mg|vm)/.exec(
    program,
  )?.[1];
  // A context or a config is an object in this shell.
  if (verb === undefined || /(context|config|default|token)$/.test(program)) return undefined;
  return verb === 'remove' ? DELETE : 'changes cloud resources';
}

function requestReason(call: Call): string | undefined {
  const request = httpRequest(call);
  return request?.method === 'delete' && !isLocalUrl(request.url)
    ? 'deletes something through a remote API'
    : undefined;
}

function taskReason(call: Call): string | undefined {
  const changes = (name: string[]): boolean =>
    isNamedFor(name, 'destroy teardown undeploy deprovision decommission') ||
    (isNamedFor(name, 'apply provision delete scale rollback restart') &&
      isNamedFor(name, 'tf terraform tofu infra k8s kube helm cluster prod production staging'));
  return taskNames(call).some(changes) ? 'runs a task named for changing infrastructure' : undefined;
}
