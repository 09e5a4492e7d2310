#include "report/html.hpp"

namespace kentron::report {

// The groups' colors are those of Okabe and Ito, with indigo for their black. The heat map runs
// from blue to orange. No color is the only sign of anything.
std::string_view style_sheet() {
  return R"(
*{box-sizing:border-box}
html{color-scheme:light;-webkit-text-size-adjust:100%;print-color-adjust:exact}
body{margin:0;background:#fff;color:#1c2330;font-variant-numeric:tabular-nums;
 font:15px/1.45 system-ui,-apple-system,"Segoe UI",Roboto,"Liberation Sans",sans-serif}
main{max-width:1120px;margin:auto;padding:36px 28px 48px;overflow-wrap:anywhere}
h1{font-size:30px;line-height:1.2;letter-spacing:-.01em;margin:0 0 12px}
h2{font-size:20px;margin:0}
h3{font-size:15px;margin:0}
header p{font-size:17px;margin:3px 0}
section{margin-top:34px;padding-top:24px;border-top:1px solid #e1e5eb}
figure{margin:0}
svg{display:block;width:100%;height:auto}
.lead{color:#566072;margin:4px 0 16px}
.note,small,footer{color:#566072;font-size:13px;font-weight:400}
footer{margin-top:34px}
.g0{--c:#0072b2;--t:#fff}.g1{--c:#e69f00;--t:#000}.g2{--c:#009e73;--t:#000}
.g3{--c:#cc79a7;--t:#000}.g4{--c:#56b4e9;--t:#000}.g5{--c:#d55e00;--t:#000}
.g6{--c:#332288;--t:#fff}.g7{--c:#f0e442;--t:#000}.rest{--c:#d5d9e0;--t:#000}
.s0{--c:#27364f;--t:#fff}.s1{--c:#9fb3d1;--t:#000}.s2{--c:#8a6335;--t:#fff}
.s3{--c:#e6cfa5;--t:#000}
.chip{display:inline-block;min-width:22px;padding:0 6px;border-radius:11px;background:var(--c);
 color:var(--t);font-size:12px;line-height:22px;text-align:center;white-space:nowrap}
.stack{display:flex;gap:1px;height:20px;border-radius:3px;overflow:hidden}
.stack>span{flex:0 1 0;min-width:0;background:var(--c);color:var(--t);font-size:11px;
 white-space:nowrap;overflow:hidden;display:grid;place-content:center}
.sizes{height:32px;gap:2px;margin-bottom:16px;border-radius:6px}
.sizes>span{font-size:13px;font-weight:600}
.tiles{display:grid;gap:16px;grid-template-columns:repeat(auto-fill,minmax(min(100%,300px),1fr))}
.pairs{grid-template-columns:repeat(auto-fill,minmax(min(100%,400px),1fr))}
.card{border:1px solid #e1e5eb;border-top:4px solid var(--c);border-radius:6px;padding:12px 14px}
.card h3{font-size:17px;display:flex;flex-wrap:wrap;gap:0 12px;align-items:baseline;
 justify-content:space-between}
.card table{width:100%;margin-top:6px;font-size:14px}
.card td{padding:3px 0;vertical-align:baseline}
.card td:first-child{width:18px;font-size:11px}
.card td:nth-child(n+3){width:1%;padding-left:8px;white-space:nowrap}
.card td:nth-child(3){font-weight:700;text-align:right}
.card small{display:block}
.card .first td{border-top:1px dashed #c3c9d4;padding-top:6px}
.up{color:#b85000}.down{color:#0072b2}
table{border-collapse:collapse}
.wide{overflow-x:auto}
.wide table{font-size:13px;white-space:nowrap}
.wide th,.wide td{padding:6px 12px;text-align:right}
.wide th:first-child{text-align:left;padding-left:0;position:sticky;left:0;background:#fff}
.grid tr,.rows tr.first{border-top:1px solid #e1e5eb}
.grid tr:first-child{border:0}
.rows,.heat{width:100%}
.rows td{text-align:left;padding:3px 10px}
.rows th{text-align:left;padding:6px 10px}
.heat th:first-child{width:1%;font-weight:400}
.heat td{text-align:center;border:2px solid #fff;padding:5px 8px}
.heat tr:first-child th+th{text-align:center;padding:6px 4px}
.heat td:last-child{color:#566072}
.key{display:flex;flex-wrap:wrap;gap:2px 12px;font-size:12px;color:#566072;margin:4px 0}
.key i{display:inline-block;width:10px;height:10px;border-radius:2px;margin-right:4px;
 background:var(--c)}
.charts{gap:26px 36px}
.bars{display:grid;grid-template-columns:auto 1fr auto;gap:3px 8px;align-items:center;
 font-size:13px;margin-top:6px;white-space:nowrap}
.bars>:nth-child(3n){text-align:right}
.shares{grid-template-columns:auto 1fr 0}
.track{position:relative;height:22px}
.track>*{position:absolute;top:4px;height:14px;background:var(--c);border-radius:2px}
.track>u{top:-2px;height:26px;width:1px;background:#566072}
.map>svg{border:1px solid #e1e5eb;border-radius:6px}
.map path{fill:none;stroke:var(--c);stroke-width:5;stroke-linecap:round;opacity:.7}
.map .square{stroke-linecap:square}
.map text{font-size:16px;font-weight:700;text-anchor:middle;dominant-baseline:central;
 fill:#1c2330;stroke:#fff;stroke-width:4;stroke-linejoin:round;paint-order:stroke}
.map p{margin:6px 0;font-size:13px;color:#566072}
.map p+svg+p{text-align:right}
.curve text{font-size:12px;fill:#566072;text-anchor:middle}
.curve .end{text-anchor:end}
.curve path{fill:none;stroke:#e1e5eb}
.curve polyline{fill:none;stroke:#0072b2;stroke-width:2}
.curve circle{fill:#d55e00;stroke:#fff;stroke-width:2}
details{margin-top:12px}summary{cursor:pointer;color:#566072}
ul{margin:0;padding-left:20px}li{margin:3px 0}
.card,figure{break-inside:avoid}
@media(max-width:600px){
 main{padding:22px 14px 32px}h1{font-size:23px}header p{font-size:15px}
 .heat th:first-child{white-space:normal;min-width:128px;padding-right:4px;line-height:1.2}
 .heat td{padding:5px 4px}
 .map path{stroke-width:9}.map text{font-size:32px;stroke-width:8}
})";
}

}  // namespace kentron::report
