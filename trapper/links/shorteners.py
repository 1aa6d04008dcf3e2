"""Which hosts are link shorteners: a public list, with additions and exceptions."""

from functools import cache

from trapper.links.bundled import bundled_text
from trapper.links.platform import names

ADDED = names("""
    1drv.ms a.co accu.ps aje.io amzn.asia amzn.eu amzn.to apne.ws app.goo.gl atm.tk bit.do bitly.com
    bitly.ws bityl.co buff.ly centi.ai clck.ru cntpd.link come.ac cutt.ly discord.gg dlvr.it do.co
    fb.me feedproxy.google.com g.co g.page github.co go-link.ru go.jc.fm go.shell.com go.tinder.com
    go.usa.gov go.vic.gov.au gofund.me goo.gl goo.gle goo.su ift.tt is.gd j.mp jz.rs ky77.link
    link.theepochtimes.com ln.run lnkd.in maps.app.goo.gl mgnet.me mol.im naver.me oow.pw ow.ly
    pnsne.ws rb.gy rblx.co reurl.cc ro.blox.com s.ee search.app seq.vc shar.es share.google
    shorten.ee shorten.is shorten.so shorten.tv shorten.world shorturl.at shrtm.nu sk.in.rs skr.rs
    sn.rs sptnkne.ws surl.li t.cn t.co t.ly temu.to thefp.pub tiny.cc tiny.iavian.net tr.ee trib.al
    u.to v.gd vk.cc w-j.co wp.me x.gd
""")
# On the public list, but with pages of their own.
SITES = names("""
    blip.tv cjb.net clickmeter.com dw.com garyvee.com genie.co.kr github.com hover.com hulu.com
    ibb.co icanhaz.com libero.it m.me opr.news t.me wa.me wideo.fr yfrog.com yourls.org
""")
# These exist to tell a stranger the visitor's address, so they are counted and not asked.
ADDRESS_LOGGERS = names("""
    2no.co ezstat.ru grabify.link ipgrabber.ru ipgraber.ru iplis.ru iplogger.co iplogger.com
    iplogger.info iplogger.org iplogger.ru maper.info yip.su
""")


@cache
def known_shorteners() -> frozenset[str]:
    # The package cannot be imported: it needs pkg_resources, which setuptools has dropped.
    lines = bundled_text("link_shorteners", "link-shorteners.txt").lower().split()
    hosts = (line.strip(".,").removeprefix("www.") for line in lines)
    listed = {host for host in hosts if "." in host and host.isascii()}
    return frozenset((listed | ADDED) - SITES - ADDRESS_LOGGERS)
