"""A batch job's reservation against what its commands do with it."""

from specc.findings import NOTE, Rule

SITE_DECIDES = Rule("site-decides", NOTE, "What the job gets depends on a fact that the project file does not give")
