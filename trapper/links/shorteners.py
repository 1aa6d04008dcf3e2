"""Which hosts are link shorteners: a maintained public list, with additions and exceptions."""

from functools import cache

from antispam_link_shorteners import link_shorteners_list  # type: ignore[import-untyped]

from trapper.links.platform import names

ADDED = names("""
    1drv.ms aje.io amzn.asia amzn.eu amzn.to apne.ws app.goo.gl bit.do bitly.com bitly.ws buff.ly
    clck.ru cntpd.link cutt.ly dlvr.it fb.me feedproxy.google.com goo.gl goo.su ift.tt is.gd j.mp
    link.theepochtimes.com lnkd.in maps.app.goo.gl mol.im naver.me ow.ly rb.gy reurl.cc search.app
    shar.es share.google shorturl.at sptnkne.ws surl.li t.cn t.co t.ly tiny.cc tiny.iavian.net
    trib.al u.to v.gd vk.cc w-j.co wp.me x.gd
""")
# On the public list, but with pages of their own.
SITES = names("""
    clickmeter.com dw.com garyvee.com genie.co.kr github.com ibb.co m.me opr.news t.me wa.me
    yourls.org
""")
# These exist to tell a stranger the visitor's address, so they are counted and not asked.
ADDRESS_LOGGERS = names("""
    2no.co ezstat.ru grabify.link ipgrabber.ru ipgraber.ru iplis.ru iplogger.co iplogger.com
    iplogger.info iplogger.org iplogger.ru maper.info yip.su
""")


@cache
def known_shorteners() -> frozenset[str]:
    listed = {host.removeprefix("www.") for host in link_shorteners_list()}
    return frozenset((listed | ADDED) - SITES - ADDRESS_LOGGERS)
