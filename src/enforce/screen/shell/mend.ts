/**
 * Respells valid shell that the grammar cannot parse. Each change keeps the length, so that places stay
 * true, and keeps what the line reaches for.
 */
export function respelled(code: string): string {
  return code
    .replace(/\b(for \w+) do\b/g, '$1;do')
    .replaceAll('<>', '>>')
    .replace(/\b(\d\d?)#(?=\$)/g, '$1+')
    .replace(/(<<-? ?['"]?\w{1,40}['"]?[^\n;]{0,200}); (?!then\b|do\b)/g, '$1&&')
    .replace(/(?<!\[)\[( [^\n\]]{0,200}\\[()<>] [^\n\]]{0,200})\]/g, ':$1 ');
}
