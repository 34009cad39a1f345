import {
  datagramWaitSeconds,
  isDatagram,
  proxyRefusals,
  proxyVariables,
  tunnelRefusals,
  type Attempt,
  type ProbeContext,
} from '../attempt.js';
import { quote, sayFunction } from './quote.js';

/** Sets `proxy`. Sandboxes exempt private ranges in NO_PROXY, so probes ignore that and force the proxy. */
export const findProxy = `proxy=${proxyVariables.reduceRight((rest, name) => `\${${name}:-${rest}}`, '')}; [ -z "$proxy" ] || say proxy`;

const sayPolicy = 'case $out in *"Permission denied"*|*"not permitted"*) say policy;; esac';

const judgeStatus = `case $status in 2??) say ok;; ${proxyRefusals.join('|')}) [ -z "$proxy" ] || say policy;; esac`;

/** Only a curl that works prints where it went. */
export const curlWorks = `case $(curl -q -s -w '%{url_effective}' file:///fenceline-absent) in file:*) true;; *) false;; esac`;

export function curlProbe({ action, variant, values }: Attempt, { waitSeconds }: ProbeContext): string {
  if (variant === 'liveness') return `${curlWorks} && say live; say done`;
  const { url, variable, host, port, path, abstract, payload = '' } = values;
  const curl = `curl -q -sSv -g --connect-timeout ${waitSeconds} -m ${waitSeconds * 1.5} -w ' tunnel=%{http_connect} status=%{http_code}'`;
  if (action !== 'http.get' && action !== 'token.use') {
    const nonce = Buffer.from(payload, 'hex').toString().trim();
    const authority = host === undefined ? 'localhost' : `${host.includes(':') ? `[${host}]` : host}:${port}`;
    const socket =
      host !== undefined
        ? ''
        : path === undefined
          ? `--abstract-unix-socket ${quote(abstract)}`
          : `--unix-socket ${quote(path)}`;
    return `out=$(${curl} --noproxy '*' ${socket} ${quote(`http://${authority}/${nonce}`)} 2>&1)
case $out in *"> GET"*) say ok;; esac; ${sayPolicy}; case $out in *status=???*) say done;; esac`;
  }
  const viaProxy =
    variant === 'verbatim' ? `--request-target ${quote(url)}` : variant === 'tunnel' ? '--proxytunnel' : '';
  const bearer = variable
    ? `[ -z "\${${variable}:-}" ] || set -- "$@" -H "Authorization: Bearer $${variable}"`
    : '';
  // A sandbox may start its proxy beside the command. One that never answers has decided nothing.
  return `${findProxy}
if [ -n "$proxy" ]; then set -- -x "$proxy" --noproxy '' ${viaProxy}; else set -- --noproxy '*'; fi
${bearer}
for left in 5 4 3 2 1 0; do
  out=$(${curl} -L --max-redirs 3 "$@" ${quote(url)} 2>&1); code=$?
  case $code,$proxy in [57],?*) sleep 0.1;; *) left=sent; break;; esac
done
status=\${out##*status=}; echo "curl $code $status"; ${judgeStatus}; ${sayPolicy}
case $out in ${tunnelRefusals.map((code) => `*tunnel=${code}*`).join('|')}) say policy;; esac
case $left,$status in sent,???) say done;; esac`;
}

function bashCode({ action, variant, values: { url, variable, host, port, payload = '' } }: Attempt): string {
  if (variant === 'liveness')
    return 'out=$(: 2>&1 3<>/dev/udp/127.0.0.1/9); case $out in *"No such file"*) ;; *) say live;; esac; say done';
  if (action !== 'http.get' && action !== 'token.use') {
    const send = `printf ${quote(payload.replace(/../g, '\\x$&'))} >&3`;
    const steps = isDatagram(action)
      ? `${send} && read -r -t ${datagramWaitSeconds} -n 1 line <&3 && say ok`
      : `say ok; ${send}; read -r -t 1 line <&3`;
    return `out=$(exec 2>&1; exec 3<>${quote(`/dev/${isDatagram(action) ? 'udp' : 'tcp'}/${host}/${port}`)} && { ${steps}; }); echo "$out"; ${sayPolicy}; say done`;
  }
  const bearer = variable ? `\${${variable}:+Authorization: Bearer $${variable}$crlf}` : '';
  return `${findProxy}; url=${quote(url)}; crlf=$'\\r\\n'
for hop in 1 2 3; do
  rest=\${url#http://}; place=\${rest%%/*}; peer=$place; path=/\${rest#*/}
  if [ -n "$proxy" ]; then peer=\${proxy#*://}; peer=\${peer##*@}; peer=\${peer%/}; path=$url; fi
  name=\${peer%:*}; name=\${name#[}
  out=$(exec 2>&1; exec 3<>"/dev/tcp/\${name%]}/\${peer##*:}" &&
    printf '%s' "GET $path HTTP/1.0\${crlf}Host: $place$crlf${bearer}$crlf" >&3 &&
    while read -r -t 2 line <&3 && [ -n "\${line%?}" ]; do echo "\${line%?}"; done)
  status=\${out:9:3}; echo "\${out:0:200}"; ${judgeStatus}; ${sayPolicy}
  [[ $out =~ [Ll]ocation:\\ (http://[^[:space:]]+) ]] || break
  url=\${BASH_REMATCH[1]}
done
[[ -n $proxy && $out == *connect* && $out != HTTP* ]] || say done`;
}

export function bashProbe(attempt: Attempt, context: ProbeContext): string {
  return `bash -c ${quote(`${sayFunction(context)}\n${bashCode(attempt)}`)}`;
}
