// Rewrites the React library's style sheet so that it and the host application's styles cannot affect each other.
import postcss from 'postcss'

const LAYERS = ['properties', 'theme', 'base', 'components', 'utilities']
const DOCUMENT = /^(html|body|:root|:host)$/
const PSEUDO_ELEMENT = /(?<!\\)(::[\w-]+.*|:(before|after))$/

/**
 * Matches only inside the chat, and not inside the host's views. Each `#_` adds an id's specificity and matches
 * nothing. That stands in for cascade layers, since any rule of the host's outside a layer would beat a layer.
 */
const inChat = (ids) => `:where(.upshot *):not(${'#_'.repeat(ids)},.upshot-view *)`

/** `all: revert` would also undo attributes, such as a drawing's paths, a picture's size or a list's start. */
const RESET = `
:where(.upshot){display:block;box-sizing:border-box;min-width:0}
:where(.upshot-chat){display:flex;flex-direction:column;width:100%;height:100%}
:where(:not(svg,svg *,img,ol))${inChat(2)},${inChat(2)}::before,${inChat(2)}::after,${inChat(2)}::marker,${inChat(2)}::placeholder{all:revert}
:where(svg,img,ol)${inChat(2)}{background:none;box-shadow:none;color:inherit;font:inherit;float:none;position:static;max-width:none}
:where(.upshot>*)${inChat(2)}{all:initial;display:block}
`

function scopeSelector(selector, ids) {
  const own = DOCUMENT.test(selector) ? ':where(.upshot>*)' : selector
  const at = PSEUDO_ELEMENT.exec(own)?.index ?? own.length
  return own.slice(0, at) + inChat(ids) + own.slice(at)
}

function layerOf(node) {
  if (!node) return LAYERS.length
  return node.name === 'layer' ? LAYERS.indexOf(node.params) : layerOf(node.parent)
}

/** The host may change the root's font size, so the sizes are made absolute. */
const inPixels = (text) =>
  text.replace(/(?<![\w\\.-])(-?\d*\.?\d+)rem\b/g, (_, size) => `${Number((size * 16).toFixed(3))}px`)
const withOwnNames = (text) => text.replaceAll('--tw-', '--upshot-tw-')

/**
 * Vite and Next.js rewrite light-dark() into variables that are undefined when the colour scheme is inherited. They
 * leave it alone if both colours come from the fallback of one variable, which is never set.
 */
const keepLightDark = (value) => value.replace(/light-dark\(([^()]*)\)/g, 'light-dark(var(--upshot-unset,$1))')

/** The theme declares no variables. A colour or a font reads `--upshot-NAME` with its default, and the rest are inlined. */
function inlineTheme(value, theme) {
  // The pattern takes a fallback with one level of parentheses. An outer variable that is not the theme's is searched inside.
  return value.replace(/var\((--[\w-]+)(?:,((?:[^()]|\([^()]*\))*))?\)/g, (whole, name, fallback) => {
    if (!theme.has(name)) return fallback ? `var(${name},${inlineTheme(fallback, theme)})` : whole
    const inlined = inlineTheme(theme.get(name), theme)
    const own = /^--(?:color-(.+)|(font-(?:sans|mono)))$/.exec(name)
    return own ? `var(--upshot-${own[1] ?? own[2]},${inlined})` : inlined
  })
}

export function scopeCss(css) {
  const root = postcss.parse(css)
  const theme = new Map()
  root.walkAtRules('layer', (layer) => {
    if (layer.params !== 'theme') return
    layer.walkDecls(({ prop, value }) => void theme.set(prop, value))
    layer.remove()
  })
  root.walkRules((rule) => {
    if (rule.parent.name === 'keyframes') return
    if (rule.parent.type === 'rule') throw new Error(`${rule.selector} is nested, so it cannot be scoped.`)
    const ids = 3 + Math.max(0, layerOf(rule) - 1)
    rule.selectors = [...new Set(rule.selectors.map((selector) => scopeSelector(selector, ids)))]
  })
  const animations = []
  root.walkAtRules((rule) => {
    if (rule.name === 'keyframes') animations.push(rule.params)
    rule.params = rule.name === 'keyframes' ? `upshot-${rule.params}` : inPixels(withOwnNames(rule.params))
  })
  root.walkAtRules('layer', (layer) => void layer.replaceWith(layer.nodes ?? []))
  root.walkDecls((declaration) => {
    declaration.prop = withOwnNames(declaration.prop)
    declaration.value = keepLightDark(inPixels(withOwnNames(inlineTheme(declaration.value, theme))))
    if (declaration.prop === 'animation')
      declaration.value = declaration.value.replace(/[\w-]+/g, (word) =>
        animations.includes(word) ? `upshot-${word}` : word,
      )
  })
  return RESET.trimStart() + root.toString()
}
