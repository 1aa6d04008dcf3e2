{% import "brief.html" as brief %}
<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<id>{{ id }}</id>
<title>Changes in the archive</title>
<updated>{{ updated }}</updated>
<author><name>trapper</name></author>
<generator version="{{ trapper_version }}">trapper</generator>
<link rel="self" type="application/atom+xml" href="{{ base }}feed.xml"/>
<link rel="alternate" type="text/html" href="{{ base }}index.html"/>
{% for item in news %}
<entry>
<id>{{ item.id }}</id>
<title>{{ item.title }}</title>
<updated>{{ item.at }}</updated>
<link rel="alternate" type="text/html" href="{{ base }}{{ item.page }}"/>
<summary>{{ item.url }}: {{ item.summary }}</summary>
<content type="html">{% filter forceescape %}<p>{{ brief.address(item.url) }}</p><p>{{ item.summary }}.</p>{{ brief.excerpts(item.excerpts) }}{% endfilter %}</content>
</entry>
{% endfor %}
</feed>
