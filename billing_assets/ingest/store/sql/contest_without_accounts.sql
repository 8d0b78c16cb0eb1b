-- A delivery that names no account, and the cells of another on the same days.
create or replace temp table contested as
with named as (
    from contents where source = $named and not lacks_account
),

unnamed as (
    from contents where source = $unnamed
)

select true as is_lost, * from named semi join unnamed using (vendor, usage_date)
union all
select false, * from unnamed semi join named using (vendor, usage_date)
