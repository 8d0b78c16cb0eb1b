-- Each delivery that names no account, with those of the same vendor and days that do. One of the two is new.
with unnamed as (
    select distinct source, vendor, payer, usage_date
    from contents
    where source in (select source from contents group by source having bool_and(lacks_account))
)

select distinct unnamed.source, named.source
from unnamed
inner join contents as named using (vendor, usage_date)
inner join sources as one on unnamed.source = one.source
inner join sources as other on named.source = other.source
where
    not named.lacks_account and coalesce(unnamed.payer = named.payer, true)
    and one.competes and other.competes and (one.is_new or other.is_new)
    and not (one.is_table or other.is_table or one.repeats_accounts or one.only_checks or other.only_checks)
order by all
